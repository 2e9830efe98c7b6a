package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/haggle/haggle/dialogue"
)

// chat is all the state there is. It lives on the server, so a client cannot forge it.
type chat struct {
	// Version counts saves. A client names the version that it is answering.
	Version    int                 `json:"version"`
	Transcript dialogue.Transcript `json:"transcript"`
	// Order is set when the customer has confirmed the price.
	Order string `json:"order,omitempty"`
}

// chatStore keeps a file for each chat. With a database, save would be
// UPDATE ... WHERE version = ?, and any number of servers could share it.
type chatStore struct {
	dir    string
	saving sync.Mutex
}

var (
	validID  = regexp.MustCompile(`^[A-Z2-7]{26}$`)
	errNone  = refusal{http.StatusNotFound, "there is no such chat"}
	errStale = refusal{http.StatusConflict, "the chat has moved on; fetch it again"}
)

func (s *chatStore) load(id string) (c chat, err error) {
	if !validID.MatchString(id) {
		return c, errNone
	}
	data, err := os.ReadFile(filepath.Join(s.dir, id+".json"))
	if errors.Is(err, fs.ErrNotExist) {
		return c, errNone
	} else if err != nil {
		return c, err
	}
	if err := json.Unmarshal(data, &c); err != nil {
		return c, err
	}
	return c, c.Transcript.Validate()
}

// save stores the next version, unless another request has already done so.
func (s *chatStore) save(id string, c *chat) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	if stored, err := s.load(id); err != nil && !errors.Is(err, errNone) {
		return err
	} else if stored.Version != c.Version {
		return errStale
	}
	c.Version++
	data, err := json.Marshal(c)
	path := filepath.Join(s.dir, id+".json")
	if err == nil {
		err = os.WriteFile(path+".new", data, 0o600)
	}
	if err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

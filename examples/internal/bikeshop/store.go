package bikeshop

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/haggle/haggle/dialogue"
)

// Store keeps a file for each chat, one for each customer's offers, and one for
// the sale. With a database, save would be one transaction, with UPDATE ... WHERE
// version = ? and a unique key on the item, and any number of servers could share it.
type Store struct {
	Dir    string
	saving sync.Mutex
}

// SaleFile holds the sale. Remove it to put the bike back in stock.
const SaleFile = "sale.json"

type sale struct {
	Chat  string `json:"chat"`
	Order string `json:"order"`
	Price string `json:"price"`
}

var validID = regexp.MustCompile(`^[A-Z2-7]{26}$`)

// Load returns a chat as it stands.
func (s *Store) Load(id string) (Chat, error) {
	if !validID.MatchString(id) {
		return Chat{}, ErrNoChat
	}
	chat, err := read[Chat](s, id+".json")
	sold, saleErr := s.sale()
	if err := errors.Join(err, saleErr, chat.Transcript.Validate()); err != nil {
		return Chat{}, err
	} else if chat.Version == 0 {
		return Chat{}, ErrNoChat
	}
	// The sale is written first, so it is right even if a crash kept the chat from being saved.
	chat.ID = id
	if sold.Chat == id {
		chat.Order = sold.Order
	}
	chat.SoldOut = sold.Order != "" && sold.Chat != id
	return chat, nil
}

func (s *Store) sale() (sale, error) { return read[sale](s, SaleFile) }

// offers returns the different offers that a customer has made in any chat, oldest first.
func (s *Store) offers(customer string) ([]dialogue.Money, error) {
	return read[[]dialogue.Money](s, offersFile(customer))
}

func offersFile(customer string) string {
	return fmt.Sprintf("customer-%.16x.json", sha256.Sum256([]byte(customer)))
}

// save stores the next version, unless another request has already done so.
func (s *Store) save(chat Chat) (Chat, error) {
	s.saving.Lock()
	defer s.saving.Unlock()
	if stored, err := s.Load(chat.ID); err != nil && !errors.Is(err, ErrNoChat) {
		return chat, err
	} else if stored.Version != chat.Version {
		return stored, errStale
	}
	if chat.Order != "" {
		// A link fails if its name is taken, so of two buyers, even in two processes, one wins.
		err := write(s, SaleFile, sale{chat.ID, chat.Order, chat.Price()}, os.Link)
		if errors.Is(err, fs.ErrExist) {
			chat.Order, chat.SoldOut = "", true
			return chat, errSoldOut
		} else if err != nil {
			return Chat{}, err
		}
	}
	if err := s.rememberOffer(chat); err != nil {
		return Chat{}, err
	}
	chat.Version++
	return chat, write(s, chat.ID+".json", chat, os.Rename)
}

func (s *Store) rememberOffer(chat Chat) error {
	earlier, err := s.offers(chat.Customer)
	latest := chat.Transcript.LatestOffer(dialogue.Buyer)
	if err != nil || !latest.Valid || slices.Contains(earlier, latest.Amount) || len(earlier) >= offersKept {
		return err
	}
	return write(s, offersFile(chat.Customer), append(earlier, latest.Amount), os.Rename)
}

// Past this many different offers, a customer is no longer bargaining.
const offersKept = 1000

// read returns the zero value for a file that is not there.
func read[T any](s *Store, name string) (value T, err error) {
	data, err := os.ReadFile(filepath.Join(s.Dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return value, nil
	} else if err != nil {
		return value, err
	}
	err = json.Unmarshal(data, &value)
	return value, err
}

// write makes the whole file under another name, and then has place give it its own.
func write[T any](s *Store, name string, value T, place func(from, to string) error) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	draft := filepath.Join(s.Dir, rand.Text()+".new")
	defer os.Remove(draft)
	if err := os.WriteFile(draft, data, 0o600); err != nil {
		return err
	}
	return place(draft, filepath.Join(s.Dir, name))
}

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
	"sync"

	"github.com/gofrs/flock"

	"github.com/haggle/haggle/dialogue"
)

// Store keeps a file for each chat, two for each customer, and one for
// the sale. With a database, save would be one transaction, with UPDATE ... WHERE
// version = ? and a unique key on the item, and any number of servers could share it.
type Store struct {
	Dir string
	// A customer always has the same one of these.
	counters [256]sync.Mutex
}

// OpenStore makes the folder, and refuses it while another copy of the program has it.
// Different programs may share one: they have different customers, and the sale is made atomically.
func OpenStore(dir, program string) (store *Store, release func() error, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, nil, err
	}
	lock := flock.New(filepath.Join(dir, program+".lock"))
	if isOurs, err := lock.TryLock(); err != nil {
		return nil, nil, err
	} else if !isOurs {
		return nil, nil, fmt.Errorf("another %s is using %s; stop it, or give this one its own -dir", program, dir)
	}
	return &Store{Dir: dir}, lock.Unlock, nil
}

// serve waits until the customer's other requests are done.
func (s *Store) serve(customer string) (done func()) {
	counter := &s.counters[sha256.Sum256([]byte(customer))[0]]
	counter.Lock()
	return counter.Unlock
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

// Latest returns the chat in which a customer bought the bike, or else the one that
// they can go on with. If there is none, it has no ID, and says only whether the bike is sold.
func (s *Store) Latest(customer string) (Chat, error) {
	sold, saleErr := s.sale()
	latest, err := read[string](s, fileOf("latest", customer))
	if err := errors.Join(err, saleErr); err != nil {
		return Chat{}, err
	}
	for _, id := range []string{sold.Chat, latest} {
		chat, err := s.Load(id)
		if errors.Is(err, ErrNoChat) {
			continue
		}
		canGoOn := chat.Order == "" && (!chat.IsFull() || chat.Status() == Quoted)
		if err != nil || chat.Customer == customer && (id == sold.Chat || canGoOn) {
			return chat, err
		}
	}
	return Chat{SoldOut: sold.Order != ""}, nil
}

func (s *Store) sale() (sale, error) { return read[sale](s, SaleFile) }

// offers returns the different offers that a customer has made in any chat, oldest first.
func (s *Store) offers(customer string) ([]dialogue.Money, error) {
	return read[[]dialogue.Money](s, fileOf("customer", customer))
}

// remember keeps a customer's offers, and that this chat is their latest.
func (s *Store) remember(chat Chat, offers []dialogue.Money) error {
	return errors.Join(
		write(s, fileOf("customer", chat.Customer), offers, os.Rename),
		write(s, fileOf("latest", chat.Customer), chat.ID, os.Rename))
}

func fileOf(kind, customer string) string {
	return fmt.Sprintf("%s-%.16x.json", kind, sha256.Sum256([]byte(customer)))
}

// save stores the next version.
func (s *Store) save(chat Chat) (Chat, error) {
	if chat.Order != "" {
		// A link fails if its name is taken, so of two buyers, even in two processes, one wins.
		err := write(s, SaleFile, sale{chat.ID, chat.Order, chat.Price()}, os.Link)
		if errors.Is(err, fs.ErrExist) {
			chat.Order, chat.SoldOut = "", true
			return chat, ErrSoldOut
		} else if err != nil {
			return Chat{}, err
		}
	}
	chat.Version++
	return chat, write(s, chat.ID+".json", chat, os.Rename)
}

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

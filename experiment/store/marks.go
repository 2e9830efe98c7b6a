package store

import "sync"

// marks is a set of trials, by ordinal. It grows as needed, since a served run has no last trial.
type marks struct {
	mu    sync.Mutex
	words []uint64
}

func (m *marks) has(ordinal int) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return ordinal/64 < len(m.words) && m.words[ordinal/64]&(1<<(ordinal%64)) != 0
}

func (m *marks) set(ordinal int, isMarked bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for len(m.words) <= ordinal/64 {
		m.words = append(m.words, 0)
	}
	if isMarked {
		m.words[ordinal/64] |= 1 << (ordinal % 64)
	} else {
		m.words[ordinal/64] &^= 1 << (ordinal % 64)
	}
}

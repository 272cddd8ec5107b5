package kernel

import "github.com/liftgen/liftgen/rt/num"

// entryCost is the nanoseconds to put a key in a map.
const entryCost = 20

// A KeySet numbers distinct keys from 0. The nil *KeySet is empty. Like their Run,
// KeySets are not safe for concurrent use.
type KeySet[K comparable] struct {
	keys    []K
	numbers map[K]int64 // nil until it is needed
}

// KeysIn returns the keys of m.
func KeysIn[M ~map[K]V, K comparable, V any](r *num.Run, m M) *KeySet[K] {
	s := &KeySet[K]{keys: num.Grow[K](r, nil, len(m))}
	for key := range m {
		pollAt(r, len(s.keys))
		s.keys = append(s.keys, equalToItself(key))
	}
	return s
}

// KeysOf returns the keys that key accepts among those for 0..n-1.
func KeysOf[K comparable](r *num.Run, n int64, key func(i int64) (K, bool)) *KeySet[K] {
	s := new(KeySet[K])
	for i := range Range(r, num.I(n)) {
		if k, ok := key(i); ok {
			s.add(r, k)
		}
	}
	return s
}

// Union returns the keys of the sets for 0..n-1.
func Union[K comparable](r *num.Run, n int64, set func(i int64) *KeySet[K]) *KeySet[K] {
	s := new(KeySet[K])
	for i := range Range(r, num.I(n)) {
		for _, key := range set(i).List() {
			s.add(r, key)
		}
	}
	return s
}

// equalToItself returns key, unless a map could hold it and never find it again.
func equalToItself[K comparable](key K) K {
	if same := key; same != key {
		return num.Trap[K]("a map has a key that is NaN")
	}
	return key
}

func (s *KeySet[K]) add(r *num.Run, key K) {
	if pollAt(r, len(s.keys)); s.Index(key) < 0 {
		s.numbers[key] = int64(len(s.keys))
		s.keys = append(room(r, s.keys, 1), equalToItself(key))
	}
}

// List returns the keys of s, by their numbers.
func (s *KeySet[K]) List() []K {
	if s == nil {
		return nil
	}
	return s.keys
}

// Index returns the number of a key, or -1 if s does not have it.
func (s *KeySet[K]) Index(key K) int64 {
	if s.numbers == nil {
		s.numbers = make(map[K]int64, len(s.keys))
		for i, k := range s.keys {
			s.numbers[k] = int64(i)
		}
	}
	if i, ok := s.numbers[key]; ok {
		return i
	}
	return -1
}

// MakeMap returns the map of the entries that entry accepts among those for 0..n-1.
func MakeMap[K comparable, V any](r *num.Run, n int64, entry func(i int64) (K, V, bool)) map[K]V {
	r.Reserve(float64(n), 2*(sizeOf[K]()+sizeOf[V]()))
	defer r.Leave(r.Enter(float64(n), entryCost))
	m := map[K]V{}
	for i := range n {
		r.Poll()
		if key, value, ok := entry(i); ok {
			m[key] = value
		}
	}
	return m
}

// Table returns the values of f at 0..n-1.
func Table[T any](r *num.Run, n int64, f func(i int64) T) []T {
	table := Make[T](r, num.I(n))
	for i := range Range(r, num.I(n)) {
		table[i] = f(i)
	}
	return table
}

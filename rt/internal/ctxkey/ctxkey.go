// Package ctxkey holds the context keys that the runtime's packages share.
package ctxkey

// Limits is the key of an rt.Limits value.
type Limits struct{}

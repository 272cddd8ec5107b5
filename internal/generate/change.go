package generate

import (
	"go/token"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
	"github.com/rogpeppe/go-internal/diff"

	"github.com/liftgen/liftgen/internal/lift"
)

// A Change brings one output up to date.
type Change struct {
	Path     string
	Source   token.Position // what asks for it; nothing does for an orphan
	Old, New []byte         // nil where there is no file
}

// Apply makes the change. A reader sees the old file or the new, never a part.
func (c Change) Apply() error {
	if c.New == nil {
		return os.Remove(c.Path)
	}
	return atomicwriter.WriteFile(c.Path, c.New, 0o644)
}

// Failure reports that the change could not be made.
func (c Change) Failure(err error) Finding {
	return Finding{Position: token.Position{Filename: c.Path}, Category: lift.CategoryOutput, Message: err.Error()}
}

// Finding reports that the change has yet to be made.
func (c Change) Finding() Finding {
	name := filepath.Base(c.Path)
	f := Finding{Position: c.Source, Diff: string(diff.Diff(name, c.Old, name+" (generated)", c.New))}
	switch {
	case !c.Source.IsValid():
		f.Position = token.Position{Filename: c.Path, Line: 1, Column: 1}
		f.Category, f.Message = lift.CategoryOrphaned, lift.Orphaned(name)
	case c.Old == nil:
		f.Category, f.Message = lift.CategoryMissing, lift.Missing(name)
	default:
		f.Category, f.Message = lift.CategoryStale, lift.Stale(name)
	}
	return f
}

package load

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A listing is what go list says of a directory, without following its imports.
type listing struct {
	Dir, ImportPath                                                              string
	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles, IgnoredGoFiles, InvalidGoFiles []string
	Error                                                                        *struct{ Err string }
}

func (l listing) files() []string {
	files := slices.Concat(l.GoFiles, l.CgoFiles, l.TestGoFiles, l.XTestGoFiles, l.IgnoredGoFiles, l.InvalidGoFiles)
	slices.Sort(files)
	return slices.Compact(files)
}

// list runs go list. Package packages would leave out the files that do not
// parse, and old output that is full of merge markers is one of those.
func list(config *packages.Config, patterns []string) ([]listing, error) {
	const fields = "Dir,ImportPath,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles,IgnoredGoFiles,InvalidGoFiles,Error"
	cmd := exec.Command("go", slices.Concat([]string{"list", "-e", "-find", "-json=" + fields}, config.BuildFlags, []string{"--"}, patterns)...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	var listed []listing
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var l listing
		if err := decoder.Decode(&l); err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		switch {
		case l.ImportPath == "command-line-arguments":
			return nil, errors.New("name packages, not files")
		case l.Error != nil && len(l.files()) == 0:
			return nil, errors.New(l.Error.Err)
		}
		listed = append(listed, l)
	}
	if len(listed) == 0 {
		return nil, fmt.Errorf("no packages match %s", strings.Join(patterns, " "))
	}
	return listed, nil
}

package main

import (
	"encoding/json"
	"fmt"
	"go/token"
	"os"
	"path/filepath"

	"github.com/liftgen/liftgen/internal/generate"
	"github.com/liftgen/liftgen/internal/lift"
)

// report prints findings in the format asked for, and returns the exit status.
func (c *command) report(all []generate.Finding) int {
	switch {
	case c.json:
		c.encode(jsonFindings(all))
	case c.sarif:
		c.encode(sarifLog(all))
	default:
		c.print(all)
	}
	return status(all)
}

func status(all []generate.Finding) int {
	if len(all) > 0 {
		return findings
	}
	return success
}

func (c *command) print(all []generate.Finding) {
	for _, f := range all {
		fmt.Fprintf(c.stderr, "%v: %s\n", relative(f.Position), f.Message)
		for _, related := range f.Related {
			fmt.Fprintf(c.stderr, "\t%v: %s\n", relative(related.Position), related.Message)
		}
		fmt.Fprint(c.stderr, f.Diff)
	}
}

func (c *command) encode(v any) {
	encoder := json.NewEncoder(c.stdout)
	encoder.SetIndent("", "\t")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		fmt.Fprintln(c.stderr, "liftgen:", err)
	}
}

// relative shortens the path of a position below the working directory.
func relative(p token.Position) token.Position {
	if dir, err := os.Getwd(); err == nil {
		if path, err := filepath.Rel(dir, p.Filename); err == nil && filepath.IsLocal(path) {
			p.Filename = path
		}
	}
	return p
}

type jsonPosition struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

func positionOf(p token.Position) jsonPosition {
	return jsonPosition{filepath.ToSlash(relative(p).Filename), p.Line, p.Column}
}

type jsonRelated struct {
	jsonPosition
	Message string `json:"message"`
}

type jsonFinding struct {
	jsonPosition
	Category string        `json:"category"`
	Message  string        `json:"message"`
	URL      string        `json:"url"`
	Related  []jsonRelated `json:"related,omitempty"`
	Diff     string        `json:"diff,omitempty"`
}

func jsonFindings(all []generate.Finding) []jsonFinding {
	list := []jsonFinding{}
	for _, f := range all {
		j := jsonFinding{jsonPosition: positionOf(f.Position), Category: f.Category, Message: f.Message, URL: lift.URL(f.Category), Diff: f.Diff}
		for _, related := range f.Related {
			j.Related = append(j.Related, jsonRelated{positionOf(related.Position), related.Message})
		}
		list = append(list, j)
	}
	return list
}

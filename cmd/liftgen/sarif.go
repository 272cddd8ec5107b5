package main

import (
	"go/token"
	"net/url"
	"path/filepath"
	"slices"

	"github.com/liftgen/liftgen/internal/generate"
	"github.com/liftgen/liftgen/internal/lift"
)

// object is a JSON object. SARIF nests too deeply for a struct type to each.
type object map[string]any

// sarifLog returns findings as a SARIF 2.1.0 log. Paths are relative to the
// working directory, which code scanning takes for the repository's root.
func sarifLog(all []generate.Finding) object {
	rules, results := []object{}, []object{}
	for _, c := range lift.Categories {
		rules = append(rules, object{"id": c.Name, "shortDescription": object{"text": c.Summary}, "helpUri": lift.URL(c.Name)})
	}
	for _, f := range all {
		related := []object{}
		for i, r := range f.Related {
			related = append(related, object{"id": i, "physicalLocation": sarifLocation(r.Position), "message": object{"text": r.Message}})
		}
		results = append(results, object{
			"ruleId":           f.Category,
			"ruleIndex":        slices.IndexFunc(lift.Categories, func(c lift.Category) bool { return c.Name == f.Category }),
			"level":            "error",
			"message":          object{"text": f.Message},
			"locations":        []object{{"physicalLocation": sarifLocation(f.Position)}},
			"relatedLocations": related,
		})
	}
	driver := object{"name": "liftgen", "version": versionOf(), "informationUri": lift.Home, "rules": rules}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs":    []object{{"tool": object{"driver": driver}, "results": results}},
	}
}

func sarifLocation(p token.Position) object {
	path := relative(p).Filename
	uri := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		uri.Scheme = "file"
	}
	return object{
		"artifactLocation": object{"uri": uri.String()},
		"region":           object{"startLine": max(p.Line, 1), "startColumn": max(p.Column, 1)},
	}
}

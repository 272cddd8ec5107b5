// Package models has small models from voting, Markov logic and combinatorics.
package models

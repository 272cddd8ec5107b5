package randindex

import (
	"strconv"
	"testing"

	"programs/check"
)

func items(n int) []Item {
	return check.Fill(n, func(i int) Item { return Item{strconv.Itoa(i * i % 50021), i*i%50021/3 + i%2} })
}

func TestSmall(t *testing.T) {
	check.Same(t, agreement, Agreement, check.Of(items(0), items(1), items(2), items(700)))
	check.Value(t, Agreement(items(3000)), 0.999947315771924)
}

func TestLarge(t *testing.T) {
	check.Value(t, Agreement(items(2_000_000)), 0.99992997959699)
}

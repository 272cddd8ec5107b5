package bench

// Item is one object's label in each clustering.
type Item struct {
	Truth string
	Found int
}

//lift:gen Agreement
func agreement(items []Item) float64 {
	agree, pairs := 0, 0
	for i, a := range items {
		for _, b := range items[i+1:] {
			pairs++
			if (a.Truth == b.Truth) == (a.Found == b.Found) {
				agree++
			}
		}
	}
	return float64(agree) / float64(pairs)
}

//lift:gen Area
func area(score []float64, positive []bool) float64 {
	var wins, pairs float64
	for i := range score {
		for j := range score {
			if !positive[i] || positive[j] {
				continue
			}
			pairs++
			if score[i] > score[j] {
				wins++
			} else if score[i] == score[j] {
				wins += 0.5
			}
		}
	}
	return wins / pairs
}

package main

func fill(names map[string]bool, list []string) []string {
	for name := range names {
		list = append(list, "<"+name+">")
	}
	return list
}

// Walks grows containers at every depth of stack, so that the stack has to move at every
// point in the hooks. It imports nothing, so building it compiles little but the runtime.
package main

var (
	table map[int]int
	list  []int
)

//go:noinline
func growUnder(frames int) {
	if frames > 0 {
		growUnder(frames - 1)
		return
	}
	table[8] = 8
	list = append(list, 1)
}

func main() {
	done, grown := make(chan bool), 0
	for frames := range 400 {
		table, list = map[int]int{}, make([]int, 100)
		for i := range 8 {
			table[i] = i
		}
		go func() {
			growUnder(frames)
			done <- true
		}()
		<-done
		grown += len(table) - 8
	}
	println(grown)
}

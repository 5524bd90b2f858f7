// Code generated for a test. DO NOT EDIT.

package fill

func generated(dst, src []int) []int {
	for _, v := range src {
		dst = append(dst, v)
	}
	return dst
}

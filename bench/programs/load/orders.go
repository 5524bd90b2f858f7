package load

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
)

// Orders has the service price so many orders, of 1 to 10 items each.
func Orders(port, orders int) error {
	all := newHTTPClients(port, clients)
	defer all.close()
	return share(clients, orders, func(client, number int) error {
		body, want := newOrder(number)
		answer, err := all[client].exchange(http.MethodPost, "/quotes", body, KeepAlive)
		if err != nil {
			return err
		}
		var got quote
		if err := json.Unmarshal(answer, &got); err != nil {
			return fmt.Errorf("order %d: %w", number, err)
		}
		if got != want {
			return fmt.Errorf("order %d: got %+v, want %+v", number, got, want)
		}
		return nil
	})
}

// A quote is the part of the service's answer that depends on all of the order.
type quote struct {
	Customer string `json:"customer"`
	Total    int    `json:"total_cents"`
}

func newOrder(number int) (body []byte, want quote) {
	r := rand.New(rand.NewPCG(uint64(number), 0))
	want.Customer = fmt.Sprint("customer-", number)
	body = fmt.Appendf(nil, `{"customer":%q,"items":[`, want.Customer)
	for i := range 1 + r.IntN(10) {
		if i > 0 {
			body = append(body, ',')
		}
		quantity, price := 1+r.IntN(5), 100+r.IntN(10000)
		body = fmt.Appendf(body, `{"sku":"sku-%05d","quantity":%d,"price_cents":%d}`, r.IntN(100000), quantity, price)
		want.Total += quantity * price
	}
	return append(body, "]}"...), want
}

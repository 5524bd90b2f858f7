package bugs

import (
	"encoding/json"
	"encoding/xml"
	"io"
	"sync"
)

type (
	order struct {
		Items []string
	}
	invoice struct {
		Lines []string
		Payer string
	}
	options map[string]any
	receipt struct{ Total int }
)

var orders, invoices, optionSets, receipts sync.Pool

func decodedAsItWas(body []byte, handle func(*order)) {
	o := orders.Get().(*order)
	defer orders.Put(o)
	json.Unmarshal(body, o) // want `o is from a pool and was not reset, so Items keeps`
	handle(o)
}

// Its reset is of no help to decodedAsItWas.
func resetAfterGet(body []byte) {
	o := orders.Get().(*order)
	*o = order{}
	json.Unmarshal(body, o)
	orders.Put(o)
}

func getInvoice() *invoice { return invoices.Get().(*invoice) }

func putInvoice(i *invoice) {
	i.Lines = nil
	invoices.Put(i)
}

func decodeBody(body io.Reader, into any) error { return xml.NewDecoder(body).Decode(into) }

func resetInPart(body io.Reader) {
	i := getInvoice()
	decodeBody(body, i) // want `so Payer keeps`
	putInvoice(i)
}

func mergedKeys(body io.Reader) {
	set := optionSets.Get().(options)
	json.NewDecoder(body).Decode(&set) // want `so a key keeps`
	optionSets.Put(set)
}

func (r *receipt) Reset() { *r = receipt{} }

func resetNeverCalled(body []byte) {
	r := receipts.Get().(*receipt)
	json.Unmarshal(body, &r) // want `so Total keeps`
	receipts.Put(r)
}

type query struct{ Limit int }

func parseQuery(body []byte, q *query) error { return json.Unmarshal(body, q) }

func newQueryHandler() func([]byte) int {
	var queries sync.Pool
	return func(body []byte) int {
		q := queries.Get().(*query)
		defer queries.Put(q)
		parseQuery(body, q) // want `so Limit keeps`
		if q.Limit == 0 {
			q.Limit = 10
		}
		return q.Limit
	}
}

// The rest are near misses.

type (
	ticket struct {
		Seat    string
		Scratch []byte `json:"-"`
		hidden  int
	}
	voucher struct{ Code string }
	labels  map[string]string
	custom  struct{ Text string }
)

var tickets, vouchers, labelSets, customs sync.Pool

func everyFieldSet(body []byte) {
	t := tickets.Get().(*ticket)
	defer tickets.Put(t)
	t.Seat = ""
	json.Unmarshal(body, t)
}

func (v *voucher) wipe() { v.Code = "" }

func (v *voucher) release() {
	v.wipe()
	vouchers.Put(v)
}

func resetBeforePut(body []byte) {
	v := vouchers.Get().(*voucher)
	defer v.release()
	json.Unmarshal(body, v)
}

func clearedBeforePut(body []byte) {
	l := labelSets.Get().(labels)
	json.Unmarshal(body, &l)
	clear(l)
	labelSets.Put(l)
}

func (c *custom) UnmarshalJSON(body []byte) error {
	c.Text = string(body)
	return nil
}

func decodesItself(body []byte) {
	c := customs.Get().(*custom)
	json.Unmarshal(body, c)
	customs.Put(c)
}

package main

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"slices"
	"sync"

	goccy "github.com/goccy/go-yaml"
	"gopkg.in/yaml.v3"
)

type order struct {
	ID       int    `json:"id" xml:"id,attr"`
	Customer string `json:"customer" xml:"customer"`
	Items    []item `json:"items" xml:"item"`
}

type item struct {
	SKU   string  `json:"sku" xml:"sku"`
	Count int     `json:"count" xml:"count"`
	Price float64 `json:"price" xml:"price"`
}

var smallOrder = order{ID: 7, Customer: "acme", Items: []item{{"bolt", 12, 0.25}, {"nut", 12, 0.1}}}

func roundTrip(o *order, marshal func(any) ([]byte, error), unmarshal func([]byte, any) error) error {
	text, err := marshal(o)
	if err != nil {
		return err
	}
	var back order
	if err := unmarshal(text, &back); err != nil {
		return err
	}
	return expect(slices.Equal(back.Items, o.Items), true)
}

func fanOutJSON(n int) error {
	var errs [8]error
	for range n {
		var wg sync.WaitGroup
		for i := range errs {
			wg.Go(func() { errs[i] = roundTrip(&smallOrder, json.Marshal, json.Unmarshal) })
		}
		wg.Wait()
		if err := errors.Join(errs[:]...); err != nil {
			return err
		}
	}
	return nil
}

func largeRoundTrips(n, pairs int, marshal func(any) ([]byte, error), unmarshal func([]byte, any) error) error {
	large := smallOrder
	large.Items = slices.Repeat(large.Items, pairs)
	for range n {
		if err := roundTrip(&large, marshal, unmarshal); err != nil {
			return err
		}
	}
	return nil
}

func xmlRoundTrip(n int) error { return largeRoundTrips(n, 25, xml.Marshal, xml.Unmarshal) }

// Each YAML document has 3,000 lines.

func yamlRoundTrip(n int) error { return largeRoundTrips(n, 500, yaml.Marshal, yaml.Unmarshal) }

func goccyRoundTrip(n int) error { return largeRoundTrips(n, 500, goccy.Marshal, goccy.Unmarshal) }

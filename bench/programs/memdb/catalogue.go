package main

import (
	"fmt"

	"github.com/hashicorp/go-memdb"

	"github.com/presize-dev/presize/bench/programs/load"
)

const (
	table = "instances"
	nodes = 5000
)

// An instance is one copy of a service. Once it is in the database, it never changes.
type instance struct {
	ID, Service, Node string
	Tags              []string
	Beats             int
}

type catalogue struct {
	db   *memdb.MemDB
	size int
}

func newCatalogue(size int) (catalogue, error) {
	indexes := map[string]*memdb.IndexSchema{
		"id":      {Name: "id", Unique: true, Indexer: &memdb.StringFieldIndex{Field: "ID"}},
		"service": {Name: "service", Indexer: &memdb.StringFieldIndex{Field: "Service"}},
		"node":    {Name: "node", Indexer: &memdb.StringFieldIndex{Field: "Node"}},
	}
	db, err := memdb.NewMemDB(&memdb.DBSchema{
		Tables: map[string]*memdb.TableSchema{table: {Name: table, Indexes: indexes}},
	})
	if err != nil {
		return catalogue{}, err
	}
	// A server restores its snapshot in one transaction too.
	restore := db.Txn(true)
	defer restore.Commit()
	for i := range size {
		if err := restore.Insert(table, newInstance(i, 0)); err != nil {
			return catalogue{}, err
		}
	}
	return catalogue{db, size}, nil
}

func newInstance(i, beats int) *instance {
	return &instance{
		ID:      fmt.Sprint("instance-", i),
		Service: fmt.Sprint("service-", i/load.PeersPerService),
		Node:    fmt.Sprint("node-", i%nodes),
		Tags:    []string{"production", fmt.Sprint("v", i%7)},
		Beats:   beats,
	}
}

// answer returns the instances of some service. Every other request first records a heartbeat of one.
func (c catalogue) answer(request int) ([]*instance, error) {
	const stride = 7919 // a prime, so that requests visit every instance, and not in order
	asker := newInstance(request%c.size*stride%c.size, request)
	if request%2 == 0 {
		write := c.db.Txn(true)
		defer write.Abort()
		if err := write.Insert(table, asker); err != nil {
			return nil, err
		}
		write.Commit()
	}
	found, err := c.db.Txn(false).Get(table, "service", asker.Service)
	if err != nil {
		return nil, err
	}
	var peers []*instance
	for peer := found.Next(); peer != nil; peer = found.Next() {
		peers = append(peers, peer.(*instance))
	}
	return peers, nil
}

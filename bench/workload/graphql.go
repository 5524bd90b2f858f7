package main

import (
	"bytes"
	"context"
	"strconv"

	graphql "github.com/graph-gophers/graphql-go"
)

const (
	schemaText = `
		type Query { team: [Member!]! }
		type Member { name: String!, reports: [Member!]! }`
	queryText = `{ team { name reports { name reports { name } } } }`
	teamSize  = 3
)

// A resolver that takes a context is run on its own goroutine.
type member struct{ id int }

func (m *member) Name(context.Context) string { return "member " + strconv.Itoa(m.id) }

func (m *member) Team(ctx context.Context) []*member { return m.Reports(ctx) }

func (m *member) Reports(context.Context) []*member {
	reports := make([]*member, teamSize)
	for i := range reports {
		reports[i] = &member{m.id*teamSize + i + 1}
	}
	return reports
}

func graphqlQuery(n int) error {
	schema, err := graphql.ParseSchema(schemaText, &member{})
	if err != nil {
		return err
	}
	for range n {
		reply := schema.Exec(context.Background(), queryText, "", nil)
		if len(reply.Errors) > 0 {
			return reply.Errors[0]
		}
		if err := expect(bytes.Count(reply.Data, []byte("member")), teamSize*(1+teamSize*(1+teamSize))); err != nil {
			return err
		}
	}
	return nil
}

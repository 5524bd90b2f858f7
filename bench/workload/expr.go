package main

import "github.com/expr-lang/expr"

func exprCompileAndRun(n int) error {
	const rule = `user.age >= 18 && country in ["DE", "FR"] && sum(filter(prices, # > 10)) > limit`
	env := map[string]any{
		"user":    map[string]any{"age": 30},
		"country": "FR",
		"prices":  []int{5, 20, 40},
		"limit":   50,
	}
	return eachOnNewGoroutine(n, func() error {
		program, err := expr.Compile(rule, expr.Env(env))
		if err != nil {
			return err
		}
		result, err := expr.Run(program, env)
		if err != nil {
			return err
		}
		return expect(result, true)
	})
}

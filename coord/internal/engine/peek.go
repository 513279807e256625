package engine

import "context"

// Peek is a read that has no caller. It finds no session and delivers no notices, so it
// can go before a command's own transaction and leave that as it would have been.
func Peek[R any](ctx context.Context, p *Project, use func(*Txn) (R, error)) (result R, err error) {
	_, err = p.run(ctx, reading, func(t *Txn) (err error) {
		result, err = use(t)
		return err
	})
	return result, err
}

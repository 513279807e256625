package store

// Redact works out a redaction, reading every file of the store. The transaction carries it out when it commits, so in
// a View it is a dry run.
func (tx *Tx) Redact(req Redaction) (*RedactionPlan, error) {
	if err := tx.needReplica(); err != nil {
		return nil, err
	}
	plan, err := tx.file.PlanRedaction(req)
	if err != nil {
		return nil, err
	}
	tx.redaction = plan
	return plan, nil
}

// commitRedaction replaces the log by a scrubbed one that ends in the transaction's own record.
func (tx *Tx) commitRedaction(record Record) error {
	s := tx.store
	end := tx.index.Position()
	trial := s.beginEmpty(tx.file)
	trial.index.AllowSpill()
	err := tx.redaction.Complete(end, record, trial.replay)
	trial.close() // its files must be gone before the index is derived again in the same directory
	if err != nil {
		return err
	}
	if err := tx.file.Redact(tx.redaction, end); err != nil {
		return err
	}
	if err := s.indexReplacedLog(); err != nil {
		return err
	}
	return s.home.CheckRedacted(tx.redaction)
}

package store

// FillDisk keeps the file from growing, so that SQLite fails as on a full disk.
func (w *Writer) FillDisk() error {
	_, err := w.db.Exec("PRAGMA max_page_count = 1")
	return err
}

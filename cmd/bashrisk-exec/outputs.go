package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/bashrisk/bashrisk/internal/measure/longrun"
)

// A summary is the report on a long run.
type summary interface {
	WriteText(io.Writer)
	WriteJSON(io.Writer) error
	WriteHTML(io.Writer) error
}

// publish prints a report, and writes the files that were asked for.
func publish[Result any, R longrun.Record[Result]](f *longRunFlags, s summary, results []Result) error {
	var err error
	if f.json {
		err = s.WriteJSON(f.stdout)
	} else {
		s.WriteText(f.stdout)
	}
	lines := func(file io.Writer) error { return longrun.WriteResults(file, longrun.Sorted[Result, R](results)) }
	return errors.Join(err, save(f.output, lines), save(f.html, s.WriteHTML))
}

func readResults[Result any, R longrun.Record[Result]](files []string) ([]Result, error) {
	results, err := longrun.ReadResults[Result, R](files...)
	if len(results) == 0 && err == nil {
		if nodeRoot() != "" {
			return []Result{}, nil // every shard was empty
		}
		err = errors.New("the files hold no result")
	}
	return results, err
}

func checkOutputs(outputs, inputs []string) error {
	var seen []string
	for _, path := range slices.DeleteFunc(outputs, func(path string) bool { return path == "" }) {
		if slices.Contains(seen, filepath.Clean(path)) {
			return fmt.Errorf("two flags name the same file, %s", path)
		}
		if err := checkWritable(path, inputs); err != nil {
			return err
		}
		seen = append(seen, filepath.Clean(path))
	}
	return nil
}

func checkWritable(path string, inputs []string) error {
	existing, statErr := os.Stat(path)
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && statErr == nil && os.SameFile(info, existing) {
			return fmt.Errorf("%s is being read, and is not overwritten", path)
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil || statErr == nil {
		return err
	}
	return os.Remove(path)
}

// save writes a file, if one was asked for, once all of its content is made.
func save(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	return os.WriteFile(path, content.Bytes(), 0o644)
}

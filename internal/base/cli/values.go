package cli

import (
	"encoding/csv"
	"flag"
	"fmt"
	"strconv"
	"strings"
)

// Repeated returns the value of a flag that adds to a list each time that it is given.
func Repeated(list *[]string) flag.Value { return repeated{list} }

type repeated struct{ list *[]string }

func (r repeated) String() string { return strings.Join(*r.list, ",") }

func (r repeated) Set(text string) error {
	*r.list = append(*r.list, text)
	return nil
}

// CommaList is like Repeated, and takes several items at once, as a line of CSV.
func CommaList(list *[]string) flag.Value { return commaList{repeated{list}} }

type commaList struct{ repeated }

func (c commaList) Set(text string) error {
	if text == "" {
		return nil
	}
	items, err := csv.NewReader(strings.NewReader(text)).Read()
	*c.list = append(*c.list, items...)
	return err
}

// Count returns the value of a flag that takes what fits into a small type. What count holds is the default.
func Count[T uint8 | uint16](count *T) flag.Value { return smallCount[T]{count} }

type smallCount[T uint8 | uint16] struct{ count *T }

func (s smallCount[T]) String() string { return strconv.Itoa(int(*s.count)) }

func (s smallCount[T]) Set(text string) error {
	number, err := strconv.ParseUint(text, 0, 64)
	if most := ^T(0); err != nil || number > uint64(most) {
		return fmt.Errorf("use a number from 0 to %d", most)
	}
	*s.count = T(number)
	return nil
}

// Given reports whether a flag was on the command line.
func Given(set *flag.FlagSet, name string) (given bool) {
	set.Visit(func(f *flag.Flag) { given = given || f.Name == name })
	return given
}

// Package docs holds the manual. Its tests run the examples, follow the links, and draw the README's picture.
//
// A new reader follows each page from top to bottom, in a throwaway home with testdata/project as a repository:
//
//   - A console block has commands after "$ ", each followed by its output, which must be the real one. "..." stands for any text,
//     or on a line of its own for any lines. The flag -update writes the output.
//   - An sh block is run without a look at its output. Blocks in other languages are never run.
//   - "<!-- file PATH -->" writes the block after it to that file.
//   - "<!-- setup" starts a comment whose lines are run unseen.
//   - "<!-- verdicts FLAGS -->" gives the commands in the first column of the table after it to bashrisk check. A column that is
//     headed "verdict", or by a profile's name as code, holds the expected verdicts.
//
// The reader starts only bashrisk and a few harmless programs, which its method admit lists.
package docs

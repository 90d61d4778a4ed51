// Package docs holds the manual. Its tests run the examples, compare their output, follow the links, and draw the README's picture.
package docs

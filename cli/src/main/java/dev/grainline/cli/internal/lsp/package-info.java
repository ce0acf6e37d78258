/** The language server: what an editor is told of a project, from text that need not be saved. */
@NullMarked
package dev.grainline.cli.internal.lsp;

import org.jspecify.annotations.NullMarked;

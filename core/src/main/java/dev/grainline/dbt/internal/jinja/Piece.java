package dev.grainline.dbt.internal.jinja;

import java.util.List;

/** A piece of a Jinja template. */
sealed interface Piece {
  Written written();

  /** Its text, and the line on which that starts. */
  record Written(String text, int line) {}

  record Sql(Written written) implements Piece {}

  record Comment(String text, Written written) implements Piece {}

  record Print(Expr value, Written written) implements Piece {}

  /** An {@code elif} is another of these, as all of {@code otherwise}. */
  record If(Expr condition, List<Piece> then, List<Piece> otherwise, Written written)
      implements Piece {}

  record For(List<String> names, Expr items, List<Piece> body, Written written) implements Piece {}

  record Assign(String name, Expr value, Written written) implements Piece {}

  /** A {@code set} with a body. */
  record Capture(String name, List<Piece> body, Written written) implements Piece {}

  /** A {@code macro} or a {@code test}. */
  record Definition(Expr signature, List<Piece> body, Written written) implements Piece {}

  /** Any other statement, with its body if it has one. */
  record Other(Written written) implements Piece {}
}

package dev.grainline.sql.internal.parse;

/** One way in which engines read the same text differently. */
public enum Trait {
  /** A decimal that is computed has no fixed scale. */
  UNBOUNDED_DECIMALS,
  NESTED_COMMENTS,
  DOLLAR_QUOTES,
  /** {@code E'a\n'}. */
  ESCAPE_STRINGS,
  /** Names may be in backquotes, and {@code r'…'} is a string. */
  BACKQUOTES,
  /** Any run of operator characters is one operator. */
  FREE_OPERATORS,
  /** {@code x -> y} is a lambda. */
  ARROW_LAMBDAS,
  /** {@code x -> y} reads JSON, except where a function takes a lambda. */
  JSON_ARROWS,
  /** {@code name: expression}, and {@code lambda x: expression}. */
  COLON_ALIASES,
  /** A comma may end a list. */
  TRAILING_COMMAS,
  /** Any word before a string is its type. */
  FREE_LITERAL_TYPES,
  /** {@code x.f(y)} is {@code f(x, y)}. */
  METHOD_CALLS,
  /** {@code COLUMNS(…)}, and {@code * EXCLUDE}, {@code REPLACE}, {@code RENAME} or {@code LIKE}. */
  STAR_EXPRESSIONS,
  /** {@code * EXCEPT (…)}. */
  STAR_EXCEPT,
  /** {@code GROUP BY AUTO} is {@code GROUP BY ALL}. */
  GROUP_BY_AUTO,
  /** A bare name is read in lower case, and a quoted one exactly. */
  EXACT_NAMES,
  /** An item of a SELECT may name the alias of an earlier one. */
  LATERAL_ALIASES,
  /** WHERE may name an item's alias. */
  ALIASES_EVERYWHERE,
  /** GROUP BY may name an item's alias. */
  ALIASES_IN_GROUP_BY,
  /** A subquery in FROM sees the relations before it, without LATERAL. */
  IMPLICIT_LATERAL,
  /** A relation's name is a value, the whole row. */
  ROW_REFERENCES,
  /** A subquery's second column named {@code a} is {@code a_1}. */
  RENAMES_DUPLICATES,
  /** {@code *} gives the columns of USING where the left side has them, and not first. */
  USING_IN_PLACE,
  /** Grouping by a table's primary key lets the query name its other columns. */
  KEYS_DETERMINE_COLUMNS,
  /** A column of USING hides any other of its name. */
  USING_COMES_FIRST,
  /** {@code GROUP BY row(a, b)} groups by {@code a} and {@code b}. */
  ROWS_ARE_KEY_LISTS,
  /** The columns of USING belong to neither side. */
  USING_HIDES_COLUMNS,
  /** {@code side.*} gives the columns of USING first. */
  USING_MOVES_COLUMNS,
  /** An item with no alias may get a plain name from something inside it. */
  BORROWED_NAMES,
  /** {@code current_date} and its kin are calls, even where a column has that name. */
  RESERVED_CALLS,
  /** A list of aliases has one for each column of its relation. */
  ALIASES_NAME_EVERY_COLUMN
}

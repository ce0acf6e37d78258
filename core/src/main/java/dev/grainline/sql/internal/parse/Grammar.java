package dev.grainline.sql.internal.parse;

import static dev.grainline.sql.internal.parse.Trait.ALIASES_EVERYWHERE;
import static dev.grainline.sql.internal.parse.Trait.ALIASES_IN_GROUP_BY;
import static dev.grainline.sql.internal.parse.Trait.ALIASES_NAME_EVERY_COLUMN;
import static dev.grainline.sql.internal.parse.Trait.ARROW_LAMBDAS;
import static dev.grainline.sql.internal.parse.Trait.BACKQUOTES;
import static dev.grainline.sql.internal.parse.Trait.BORROWED_NAMES;
import static dev.grainline.sql.internal.parse.Trait.COLON_ALIASES;
import static dev.grainline.sql.internal.parse.Trait.DOLLAR_QUOTES;
import static dev.grainline.sql.internal.parse.Trait.ESCAPE_STRINGS;
import static dev.grainline.sql.internal.parse.Trait.EXACT_NAMES;
import static dev.grainline.sql.internal.parse.Trait.FREE_LITERAL_TYPES;
import static dev.grainline.sql.internal.parse.Trait.FREE_OPERATORS;
import static dev.grainline.sql.internal.parse.Trait.GROUP_BY_AUTO;
import static dev.grainline.sql.internal.parse.Trait.IMPLICIT_LATERAL;
import static dev.grainline.sql.internal.parse.Trait.JSON_ARROWS;
import static dev.grainline.sql.internal.parse.Trait.KEYS_DETERMINE_COLUMNS;
import static dev.grainline.sql.internal.parse.Trait.LATERAL_ALIASES;
import static dev.grainline.sql.internal.parse.Trait.METHOD_CALLS;
import static dev.grainline.sql.internal.parse.Trait.NESTED_COMMENTS;
import static dev.grainline.sql.internal.parse.Trait.RENAMES_DUPLICATES;
import static dev.grainline.sql.internal.parse.Trait.RESERVED_CALLS;
import static dev.grainline.sql.internal.parse.Trait.ROWS_ARE_KEY_LISTS;
import static dev.grainline.sql.internal.parse.Trait.ROW_REFERENCES;
import static dev.grainline.sql.internal.parse.Trait.STAR_EXCEPT;
import static dev.grainline.sql.internal.parse.Trait.STAR_EXPRESSIONS;
import static dev.grainline.sql.internal.parse.Trait.TRAILING_COMMAS;
import static dev.grainline.sql.internal.parse.Trait.UNBOUNDED_DECIMALS;
import static dev.grainline.sql.internal.parse.Trait.USING_COMES_FIRST;
import static dev.grainline.sql.internal.parse.Trait.USING_HIDES_COLUMNS;
import static dev.grainline.sql.internal.parse.Trait.USING_IN_PLACE;
import static dev.grainline.sql.internal.parse.Trait.USING_MOVES_COLUMNS;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** How one engine reads SQL. The parser takes all their syntax, and asks only where they differ. */
@SuppressWarnings("ImmutableEnumChecker") // The collections are never changed or handed out.
public enum Grammar {
  DUCKDB(
      "semi anti asof positional pivot unpivot qualify at",
      List.of("", "& | << >>", "+ -", "* / // %", "^ **"),
      NESTED_COMMENTS,
      DOLLAR_QUOTES,
      ESCAPE_STRINGS,
      FREE_OPERATORS,
      ARROW_LAMBDAS,
      JSON_ARROWS,
      COLON_ALIASES,
      TRAILING_COMMAS,
      METHOD_CALLS,
      STAR_EXPRESSIONS,
      STAR_EXCEPT,
      LATERAL_ALIASES,
      ALIASES_EVERYWHERE,
      ALIASES_IN_GROUP_BY,
      IMPLICIT_LATERAL,
      ROW_REFERENCES,
      RENAMES_DUPLICATES,
      USING_COMES_FIRST,
      ROWS_ARE_KEY_LISTS,
      USING_IN_PLACE),
  TRINO(
      "match_recognize",
      List.of("||", "+ -", "* / %"),
      ARROW_LAMBDAS,
      GROUP_BY_AUTO,
      FREE_LITERAL_TYPES,
      USING_HIDES_COLUMNS,
      RESERVED_CALLS,
      ALIASES_NAME_EVERY_COLUMN),
  POSTGRES(
      "",
      List.of("", "+ -", "* / %", "^"),
      NESTED_COMMENTS,
      DOLLAR_QUOTES,
      ESCAPE_STRINGS,
      FREE_OPERATORS,
      JSON_ARROWS,
      EXACT_NAMES,
      ALIASES_IN_GROUP_BY,
      ROW_REFERENCES,
      KEYS_DETERMINE_COLUMNS,
      UNBOUNDED_DECIMALS,
      FREE_LITERAL_TYPES,
      BORROWED_NAMES,
      RESERVED_CALLS),
  SPARK(
      "semi anti minus cluster distribute sort pivot unpivot qualify",
      List.of("|", "^", "&", "<< >> >>>", "+ - ||", "* / % div"),
      NESTED_COMMENTS,
      BACKQUOTES,
      ARROW_LAMBDAS,
      STAR_EXCEPT,
      LATERAL_ALIASES,
      ALIASES_IN_GROUP_BY,
      USING_MOVES_COLUMNS,
      BORROWED_NAMES,
      ALIASES_NAME_EVERY_COLUMN);

  /** For text whose engine is not known: it reads the most syntax. */
  public static final Grammar WIDEST = DUCKDB;

  /** For text whose engine is not known: it is nearest to the standard, and nests no comments. */
  public static final Grammar PLAINEST = TRINO;

  private final Set<String> keywords;
  private final Map<String, Integer> levels = new HashMap<>();
  private final Set<Trait> traits;

  /**
   * Describes an engine.
   *
   * @param keywords the words that start a join or a clause here, and are aliases elsewhere
   * @param operators those that bind more tightly than comparisons, loosest first
   */
  Grammar(String keywords, List<String> operators, Trait... traits) {
    this.keywords = keywords.isEmpty() ? Set.of() : Set.of(keywords.split(" "));
    this.traits = EnumSet.copyOf(List.of(traits));
    for (int level = 0; level < operators.size(); level++) {
      if (!operators.get(level).isEmpty()) {
        for (String operator : operators.get(level).split(" ", -1)) {
          levels.put(operator, level);
        }
      }
    }
  }

  /** The grammar of a target's {@code type}. */
  public static Optional<Grammar> of(String engine) {
    for (Grammar grammar : values()) {
      if (grammar.name().equalsIgnoreCase(engine)) {
        return Optional.of(grammar);
      }
    }
    return Optional.empty();
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  boolean hasKeyword(String word) {
    return keywords.contains(word);
  }

  /** How tightly an operator binds, from 0, or -1 if it is not listed. */
  int level(String operator) {
    return levels.getOrDefault(operator, -1);
  }
}

package dev.grainline.sql.internal.text;

import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Lexer;
import dev.grainline.sql.internal.parse.Token;
import dev.grainline.sql.internal.parse.Token.Kind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * SQL without its comments and layout, and with keywords, functions and types in lower case. Any
 * other word keeps its case, since it may name a JSON key, a field or an output column.
 *
 * <p>Ledgers hold hashes of this text, so a change to these rules rebuilds warehouses. That is why
 * they look at tokens alone, and not at what the parser happens to understand.
 */
public final class CanonicalSql {
  /** Keywords that cannot be a bare column's name. */
  private static final Set<String> RESERVED =
      words(
          """
          all and any array as asc asymmetric both case cast collate cross current_date
          current_time current_timestamp desc distinct else end except false fetch for from full
          group having ilike in inner intersect into is isnull join lateral leading left like limit
          localtime localtimestamp natural not notnull null offset on only or order outer pivot
          qualify right select similar some symmetric table then to trailing true union unpivot
          using when where window with""");

  /** Keywords that are also the names of columns. */
  private static final Set<String> UNRESERVED =
      words(
          """
          anti asof at bernoulli between by centuries century cube current day days decade decades
          escape exclude exists filter first following glob grouping groups hour hours ignore
          include interval lambda last materialized microsecond microseconds millennia millennium
          millisecond milliseconds minute minutes month months name next no nulls of ordinality
          others over partition percent placing positional preceding precision quarter quarters
          range recursive rename replace respect rollup row rows sample second seconds semi sets
          system tablesample ties time timestamp unbounded unknown value values varying week weeks
          within without year years zone""");

  /** What opens a list of fields, and of types alone. */
  private static final Set<String> FIELD_LISTS = words("struct row union");

  private static final Set<String> TYPE_LISTS = words("array map");
  private static final Set<String> CASTS = words("cast try_cast");
  private static final Set<String> BEFORE_ITEM = words("( , select distinct");
  private static final Set<String> AFTER_ITEM = words(") , from");
  private static final Set<String> AFTER_VALUE =
      words("following nulls percent preceding precision varying");

  /** Reserved words that an alias can follow. */
  private static final Set<String> VALUE_ENDS =
      words(
          """
          current_date current_time current_timestamp end false isnull localtime localtimestamp
          notnull null true""");

  /** Pairs of unreserved words that are not a column and its alias. */
  private static final Set<String> PHRASES =
      words("current-row exclude-ties no-others nulls-first nulls-last time-zone");

  private static final Set<String> BEFORE_AMOUNT = words("interval offset sample tablesample");
  private static final Set<String> AFTER_KEY = words(": := =>");
  private static final Token NOTHING = new Token(Kind.END, "", "", 0, 0);

  /** An open bracket: the word before it, and whether what is in it from here on is a type. */
  private record Bracket(String opener, boolean holdsType) {}

  private final String sql;
  private final List<Token> tokens;
  private final Deque<Bracket> open = new ArrayDeque<>(List.of(new Bracket("", false)));

  /** The last token that is known to be a word of a type. */
  private int typeAt = -2;

  private CanonicalSql(String sql, Grammar grammar) {
    this.sql = sql;
    this.tokens = Lexer.tokens(sql, grammar);
  }

  public static String of(String sql, Grammar grammar) {
    return new CanonicalSql(sql, grammar).write();
  }

  private String write() {
    StringBuilder out = new StringBuilder(sql.length());
    for (int i = 0; i < tokens.size() - 1; i++) {
      Token token = tokens.get(i);
      if (i > 0) {
        out.append(continuesString(i) ? '\n' : ' ');
      }
      if (token.kind() == Kind.WORD && ignoresCase(i)) {
        out.append(token.key());
      } else if (token.kind() == Kind.NUMBER) {
        out.append(token.text().toLowerCase(Locale.ROOT));
      } else {
        out.append(sql, token.from(), token.to());
      }
      follow(i);
    }
    return out.toString();
  }

  /** Two strings with a line break between them are one. */
  private boolean continuesString(int i) {
    return at(i).kind() == Kind.STRING
        && at(i - 1).kind() == Kind.STRING
        && sql.substring(at(i - 1).to(), at(i).from())
            .chars()
            .anyMatch(c -> c == '\n' || c == '\r');
  }

  private void follow(int i) {
    Token token = at(i);
    Bracket inner = open.element();
    if (token.is("(") || token.is("[") || token.is("{")) {
      open.push(new Bracket(at(i - 1).key(), token.is("(") && typeAt == i - 1));
    } else if ((token.is(")") || token.is("]") || token.is("}")) && open.size() > 1) {
      open.pop();
    } else if (token.is("as") && CASTS.contains(inner.opener())) {
      open.pop();
      open.push(new Bracket(inner.opener(), true));
    } else if (token.kind() == Kind.WORD && isType(i)) {
      typeAt = i;
    }
  }

  private boolean ignoresCase(int i) {
    Token before = at(i - 1);
    Token after = at(i + 1);
    String word = at(i).key();
    if (isType(i)) {
      return true;
    }
    if (open.element().holdsType()) {
      return false;
    }
    if (after.is("(")) {
      return true;
    }
    if (before.is(".") || after.is(".") || AFTER_KEY.contains(after.key())) {
      return false;
    }
    if (before.is("as")) {
      // Anything else is an alias, whatever it spells.
      return word.equals("not") || (word.equals("of") && at(i - 2).is("version"));
    }
    if (RESERVED.contains(word) || after.kind() == Kind.STRING) {
      return true;
    }
    if (before.is("(") && at(i - 2).is("extract")) {
      return true;
    }
    boolean standsAlone =
        (before.kind() == Kind.END || BEFORE_ITEM.contains(before.key()))
            && (after.kind() == Kind.END || AFTER_ITEM.contains(after.key()));
    return UNRESERVED.contains(word) && !standsAlone && !isBareAlias(i);
  }

  /** Whether a word ends an item after a whole value, as in {@code count(*) days}. */
  private boolean isBareAlias(int i) {
    Token before = at(i - 1);
    Token after = at(i + 1);
    boolean followsValue =
        before.kind() == Kind.WORD
            ? at(i - 2).is(".") || mayEndValue(before, at(i))
            : before.isName()
                || before.kind() == Kind.NUMBER
                || before.kind() == Kind.STRING
                || before.is(")")
                || before.is("]");
    return followsValue
        && (after.kind() == Kind.END || AFTER_ITEM.contains(after.key()))
        && !AFTER_VALUE.contains(at(i).key())
        && !isUnit(i);
  }

  private static boolean mayEndValue(Token word, Token next) {
    return RESERVED.contains(word.key())
        ? VALUE_ENDS.contains(word.key())
        : !word.is("by") && !PHRASES.contains(word.key() + "-" + next.key());
  }

  /** Whether a word follows the one amount of an interval or a sample. */
  private boolean isUnit(int i) {
    if (UNRESERVED.contains(at(i - 1).key())) {
      return false;
    }
    int start = i - 1;
    for (int depth = 0; start > 0; start--) {
      depth += at(start).is(")") ? 1 : at(start).is("(") ? -1 : 0;
      if (depth == 0) {
        break;
      }
    }
    return Stream.of(at(start - 1), at(start - 2))
        .anyMatch(each -> BEFORE_AMOUNT.contains(each.key()));
  }

  /** Whether a word is part of a type, and is not the name of one of its fields. */
  private boolean isType(int i) {
    Bracket inner = open.element();
    if (!inner.holdsType()) {
      return at(i - 1).is("::");
    }
    boolean isFirst = at(i - 1).is("(") || at(i - 1).is(",");
    return !isFirst
        || TYPE_LISTS.contains(inner.opener())
        || (FIELD_LISTS.contains(inner.opener()) && AFTER_ITEM.contains(at(i + 1).key()));
  }

  private Token at(int index) {
    return index < 0 ? NOTHING : tokens.get(index);
  }

  private static Set<String> words(String text) {
    return Set.of(text.split("\\s+"));
  }
}

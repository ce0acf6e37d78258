package dev.grainline.postgres.internal;

import static java.util.Objects.requireNonNull;

import dev.grainline.engine.internal.Lack;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Lexer;
import dev.grainline.sql.internal.parse.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds syntax that other engines have and PostgreSQL has not. A function may be the user's own.
 */
final class MissingSyntax {
  /**
   * A pattern over tokens with a space after each, in which all but words and symbols are {@code
   * _}.
   */
  private record Rule(Pattern tokens, String name, String instead) {
    Rule(String tokens, String name, String instead) {
      this(Pattern.compile("(?<= )(?:" + tokens + ")(?= )"), name, instead);
    }
  }

  private static final List<Rule> RULES =
      List.of(
          new Rule(
              "qualify(?= (?!over|as|from|where)\\w+ \\( .*? over)",
              "QUALIFY",
              "compute the window in a subquery, and filter outside it"),
          new Rule(
              "try_cast(?= \\( \\S+ as)",
              "TRY_CAST",
              "test the value in a CASE, and CAST it there"),
          new Rule(
              "(?<= cast \\( .{1,200} as )double(?= \\))|(?<= :: )double(?! precision)",
              "type double",
              "write double precision"),
          new Rule(
              "group by all(?= (\\)|;|having|order|limit|union|<end>))",
              "GROUP BY ALL",
              "list the columns, or their positions"),
          new Rule(
              "(?<= (select|,|\\.) )\\* (exclude|replace|rename)",
              "* EXCLUDE, REPLACE or RENAME",
              "list the columns"),
          new Rule(
              "(?<= union | union all )by name",
              "UNION BY NAME",
              "list the columns in one order, or use a union model"),
          new Rule(
              "asof (left )?join",
              "ASOF JOIN",
              "join a LATERAL subquery with ORDER BY and LIMIT 1"),
          new Rule("(semi|anti) join", "SEMI or ANTI JOIN", "write EXISTS or NOT EXISTS"),
          new Rule(
              "(ignore|respect) nulls",
              "IGNORE NULLS",
              "number the groups with a running count of the values, and take the max of each"),
          new Rule(
              "pivot(?= \\( \\w+ \\( .*? for)",
              "PIVOT",
              "write an aggregate with FILTER for each column"),
          new Rule("unpivot(?= \\( \\S+ for)", "UNPIVOT", "join a LATERAL list of VALUES"),
          new Rule(
              "(?<= , )lambda(?= \\w+ :)", "lambda", "write ARRAY(SELECT ... FROM unnest(...))"));

  private MissingSyntax() {}

  static List<Lack> in(String sql) {
    List<Token> tokens = Lexer.tokens(sql, Grammar.POSTGRES);
    StringBuilder words = new StringBuilder(" ");
    Map<Integer, Token> starts = new HashMap<>();
    for (Token token : tokens) {
      starts.put(words.length(), token);
      words
          .append(
              token.kind() == Token.Kind.END ? "<end>" : token.key().isEmpty() ? "_" : token.key())
          .append(' ');
    }
    List<Lack> lacks = new ArrayList<>();
    for (Rule rule : RULES) {
      for (Matcher found = rule.tokens().matcher(words); found.find(); ) {
        lacks.add(
            new Lack(
                requireNonNull(starts.get(found.start())).range(), rule.name(), rule.instead()));
      }
    }
    return lacks;
  }
}

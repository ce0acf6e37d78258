package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.parse.Expr;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The tests that pick columns by name. Each is null unless it is sure to match as the engine's. */
final class NamePatterns {
  private static final int MOST_REPEATS = 3;
  private static final int LONGEST = 500;

  private NamePatterns() {}

  /** What COLUMNS is given: a regular expression, a list of names, or a lambda with LIKE. */
  static @Nullable Predicate<String> of(Expr selector) {
    if (selector instanceof Expr.Operation list && list.operator().equals("array")) {
      Set<String> names = new HashSet<>();
      for (Expr element : list.operands()) {
        String name = text(element);
        if (name == null) {
          return null;
        }
        names.add(Entries.key(name));
      }
      return name -> names.contains(Entries.key(name));
    }
    if (selector instanceof Expr.Lambda lambda
        && lambda.body() instanceof Expr.Operation like
        && like.operator().endsWith("like")
        && like.operands().get(0) instanceof Expr.Column column
        && column.parts().size() == 1
        && column.parts().get(0).text().equals(lambda.parameters().get(0).text())) {
      return like(like);
    }
    String pattern = text(selector);
    return pattern == null ? null : regex(pattern);
  }

  static @Nullable Predicate<String> like(Expr.Operation like) {
    boolean isPlain = like.operator().equals("like");
    String pattern = like.operands().size() == 2 ? text(like.operands().get(1)) : null;
    if (pattern == null
        || !pattern.matches("[\\w% ]*")
        || !(isPlain || like.operator().equals("ilike"))) {
      return null;
    }
    return regex((isPlain ? "^" : "(?i)^") + pattern.replace("_", ".").replace("%", ".*") + "$");
  }

  /** Java and the engine read the same simple patterns alike, and Java matches those quickly. */
  private static @Nullable Predicate<String> regex(String pattern) {
    if (pattern.length() > LONGEST
        || pattern.chars().filter(c -> "*+?{".indexOf(c) >= 0).count() > MOST_REPEATS
        || pattern.chars().filter(c -> c == '(').count() > MOST_REPEATS
        || List.of(")*", ")+", "){", "[:", "&&").stream().anyMatch(pattern::contains)) {
      return null;
    }
    try {
      return Pattern.compile(pattern).asPredicate();
    } catch (PatternSyntaxException refused) {
      return null;
    }
  }

  /** The text of a plain string. */
  static @Nullable String text(Expr expr) {
    if (expr instanceof Expr.Literal literal
        && literal.text().startsWith("'")
        && !literal.text().contains("\n")) {
      return literal.text().substring(1, literal.text().length() - 1).replace("''", "'");
    }
    return null;
  }
}

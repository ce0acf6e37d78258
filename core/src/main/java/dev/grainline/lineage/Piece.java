package dev.grainline.lineage;

import dev.grainline.sql.SqlText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;

/** A token of SQL, or a bracket with all that is inside it. */
record Piece(SqlText.Kind kind, String text, List<Piece> inside) {
  /** Brackets nested deeper than this are read as if they were not there. */
  private static final int DEEPEST = 100;

  private static final Piece NOTHING = new Piece(SqlText.Kind.SPACE, "", List.of());

  static List<Piece> read(String sql) {
    Deque<List<Piece>> open = new ArrayDeque<>();
    List<Piece> current = new ArrayList<>();
    int ignored = 0;
    for (SqlText.Token token : SqlText.tokens(sql)) {
      String symbol = token.kind() == SqlText.Kind.SYMBOL ? token.text() : " ";
      if ("([{".contains(symbol) && open.size() == DEEPEST) {
        ignored++;
      } else if ("([{".contains(symbol)) {
        List<Piece> inside = new ArrayList<>();
        current.add(new Piece(token.kind(), symbol, inside));
        open.push(current);
        current = inside;
      } else if (")]}".contains(symbol) && ignored > 0) {
        ignored--;
      } else if (")]}".contains(symbol) && !open.isEmpty()) {
        current = open.pop();
      } else if (token.isCode()) {
        current.add(new Piece(token.kind(), token.text(), List.of()));
      }
    }
    return open.isEmpty() ? current : open.getLast();
  }

  /** The piece at an index, or one that matches nothing. */
  static Piece at(List<Piece> pieces, int index) {
    return index >= 0 && index < pieces.size() ? pieces.get(index) : NOTHING;
  }

  static List<Piece> after(List<Piece> pieces, int count) {
    return pieces.subList(Math.min(count, pieces.size()), pieces.size());
  }

  /** The first index from {@code start} that matches, or else the end. */
  static int first(List<Piece> pieces, int start, IntPredicate matches) {
    int index = start;
    while (index < pieces.size() && !matches.test(index)) {
      index++;
    }
    return Math.min(index, pieces.size());
  }

  static List<List<Piece>> split(List<Piece> pieces, String... separators) {
    List<List<Piece>> parts = new ArrayList<>();
    for (int start = 0; start < pieces.size(); ) {
      int end = first(pieces, start, index -> pieces.get(index).is(separators));
      parts.add(pieces.subList(start, end));
      start = end + 1;
    }
    return parts;
  }

  /** Whether it is one of these keywords or symbols. */
  boolean is(String... words) {
    for (String word : words) {
      if (text.equalsIgnoreCase(word)) {
        return true;
      }
    }
    return false;
  }

  boolean isName() {
    return kind == SqlText.Kind.QUOTED_NAME
        || (kind == SqlText.Kind.WORD && !Character.isDigit(text.charAt(0)));
  }

  boolean isQuery() {
    return is("(") && at(inside, 0).is("select", "with", "from");
  }

  String name() {
    return kind == SqlText.Kind.QUOTED_NAME && text.length() > 1
        ? text.substring(1, text.length() - 1).replace("\"\"", "\"")
        : text;
  }

  /** The names listed inside it. */
  List<String> names() {
    return inside.stream().filter(Piece::isName).map(Piece::name).toList();
  }
}

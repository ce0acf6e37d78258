package dev.grainline.template;

import dev.grainline.sql.SqlText;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What must be known of a template's SQL before its tags are read: comments, quotes and calls. */
final class SqlOutline {
  private static final Pattern OPAQUE_TAG = Pattern.compile("\\{\\{[>!]");

  private final StringBuilder tags;
  private final Map<Integer, CallSyntax> calls = new HashMap<>();
  private final BitSet quoted = new BitSet();
  private final List<Integer> jinja = new ArrayList<>();
  private boolean endsInComment;

  SqlOutline(String text) {
    tags = new StringBuilder(text);
    blankCallsAndComments(text);
    for (SqlText.Token token : SqlText.tokens(tags.toString())) {
      int from = token.offset();
      int to = from + token.text().length();
      switch (token.kind()) {
        case COMMENT -> blank(from, to);
        case STRING, QUOTED_NAME -> quoted.set(from, to);
        case SYMBOL -> {
          boolean opensJinja = text.startsWith("{%", from) || text.startsWith("{#", from);
          if (opensJinja && !text.startsWith("{{", from - 1)) {
            jinja.add(from);
          }
        }
        case SPACE, WORD -> {}
      }
      endsInComment = token.text().startsWith("--");
    }
  }

  /** The text, as long as before, with SQL comments and the insides of calls blanked. */
  String tags() {
    return tags.toString();
  }

  Optional<CallSyntax> callAt(int offset) {
    return Optional.ofNullable(calls.get(offset));
  }

  boolean isQuoted(int offset) {
    return quoted.get(offset);
  }

  /** Where Jinja statements and comments start. */
  List<Integer> jinja() {
    return jinja;
  }

  /** Whether a comment would swallow what is put after the text on the same line. */
  boolean endsInComment() {
    return endsInComment;
  }

  /** These tags may hold quotes and dashes, which say nothing about the SQL around them. */
  private void blankCallsAndComments(String text) {
    Matcher start = OPAQUE_TAG.matcher(text);
    int at = 0;
    while (start.find(at)) {
      at = start.end();
      int close;
      if (start.group().endsWith("!")) {
        close = text.indexOf("}}", at);
      } else {
        Optional<CallSyntax> call = CallSyntax.read(text, start.start());
        call.ifPresent(read -> calls.put(start.start(), read));
        close = call.map(read -> read.end() - 2).orElse(-1);
      }
      if (close >= 0) {
        blank(at, close);
        at = close;
      }
    }
  }

  private void blank(int from, int to) {
    for (int at = from; at < to; at++) {
      if (tags.charAt(at) != '\n') {
        tags.setCharAt(at, ' ');
      }
    }
  }
}

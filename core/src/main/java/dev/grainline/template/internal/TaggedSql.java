package dev.grainline.template.internal;

import dev.grainline.config.Text;
import dev.grainline.config.TextFile;
import dev.grainline.diagnostic.Location;
import dev.grainline.sql.internal.parse.Range;
import dev.grainline.template.Template;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A template's SQL with each hole written as its tag, such as {@code {{ref.daily}}}. */
public final class TaggedSql {
  private final Template template;
  private final Function<String, Optional<TextFile>> files;
  private final String sql;

  /** Where each part ends in {@link #sql}. */
  private final int[] ends;

  /**
   * Writes a template out.
   *
   * @param files by path, the files that its parts were written in; a place in any other is that of
   *     its whole part
   */
  public TaggedSql(Template template, Function<String, Optional<TextFile>> files) {
    this.template = template;
    this.files = files;
    List<Template.Part> parts = template.parts();
    StringBuilder text = new StringBuilder();
    ends = new int[parts.size()];
    for (int i = 0; i < ends.length; i++) {
      Template.Part part = parts.get(i);
      ends[i] =
          text.append(part instanceof Template.Code code ? code.text() : part.toString()).length();
    }
    sql = text.toString();
  }

  public String sql() {
    return sql;
  }

  /**
   * Where a stretch of {@link #sql} starts in the user's files: in a macro's file if it came from
   * there, and at its tag if it is a var's value or a hole.
   */
  public Location locate(Range range) {
    if (sql.isEmpty() || range.from() < 0) {
      return template.at();
    }
    int offset = Math.min(range.from(), sql.length() - 1);
    int index = partAt(offset);
    Template.Part part = template.parts().get(index);
    TextFile file = files.apply(part.at().file()).orElse(null);
    if (!(part instanceof Template.Code code) || file == null || part.at().line() == 0) {
      return part.at();
    }
    int from = start(part.at(), file.content());
    if (file.content().startsWith("{{", from)) {
      return part.at();
    }
    int within = offset - (ends[index] - code.text().length());
    int lineEnd = sql.indexOf('\n', offset);
    int to = Math.min(Math.min(range.to(), ends[index]), lineEnd < 0 ? sql.length() : lineEnd);
    return new Text(code.text(), file, from, file.content().length())
        .find(within, to - offset)
        .orElse(part.at());
  }

  /** The hole whose tag is at an offset of {@link #sql}. */
  public Optional<Template.Hole> holeAt(int offset) {
    return offset >= 0
            && offset < sql.length()
            && template.parts().get(partAt(offset)) instanceof Template.Hole hole
        ? Optional.of(hole)
        : Optional.empty();
  }

  private int partAt(int offset) {
    int found = Arrays.binarySearch(ends, offset + 1);
    int index = found < 0 ? -found - 1 : found;
    while (index > 0 && ends[index - 1] > offset) {
      index--;
    }
    return index;
  }

  private static int start(Location at, String content) {
    int offset = 0;
    for (int line = 1; line < at.line(); line++) {
      offset = content.indexOf('\n', offset) + 1;
    }
    return offset + at.column() - 1;
  }
}

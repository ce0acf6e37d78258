package dev.grainline.ingest.internal;

import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.model.Keys;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.List;

/** The columns that {@code stamp: true} adds to each row of a source's files. */
public final class Stamps {
  public static final Column FILE = new Column("source_file", SqlType.Simple.VARCHAR);
  public static final Column LINE = new Column("source_line", SqlType.Simple.BIGINT);
  public static final Column TIME = new Column("imported_at", SqlType.Simple.TIMESTAMPTZ);

  private Stamps() {}

  /** None unless the source is stamped. */
  public static List<Column> of(Source source) {
    return SourceKeys.isStamped(source) ? List.of(FILE, LINE, TIME) : List.of();
  }

  /** A file's columns and then the stamps; a file that has no columns gets none. */
  public static List<Column> after(Source source, DataFile file, List<Column> own) {
    List<Column> all = new ArrayList<>(own);
    for (Column stamp : own.isEmpty() ? List.<Column>of() : of(source)) {
      if (Column.find(own, stamp.name()).isPresent()) {
        throw file.failure(
            0,
            "it has a column \"" + stamp.name() + "\", which stamp: true adds too",
            "in %s, declare a column of another name, with aliases: [%s]"
                .formatted(source.path(), stamp.name()));
      }
      all.add(stamp);
    }
    return all;
  }

  /** Reports a stamp that is declared with another type than its own. */
  public static void check(Source source, Diagnostics diagnostics) {
    for (Column stamp : of(source)) {
      for (Named<Settings> column : source.columns()) {
        boolean isRetyped =
            !column.value().find(Keys.TYPE).orElse(stamp.type()).equals(stamp.type());
        if (stamp.isNamed(column.name()) && (isRetyped || !stamp.name().equals(column.name()))) {
          diagnostics.error(
              column.at(),
              "stamp: true adds the column " + stamp.name() + ", as a " + stamp.type(),
              "declare it so, or give this column another name");
        }
      }
    }
  }
}

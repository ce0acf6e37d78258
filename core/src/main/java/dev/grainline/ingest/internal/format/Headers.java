package dev.grainline.ingest.internal.format;

import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.model.Keys;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Matches what files and tables call their columns with what a source declares. */
public final class Headers {
  private final Map<String, String> declared = new HashMap<>();

  /** Spellings that one column has to itself, though another's differs from them in case alone. */
  private final Map<String, String> exact = new HashMap<>();

  private final List<String> inOrder = new ArrayList<>();
  private final Map<String, SqlType> types = new HashMap<>();

  public Headers(Source source) {
    SourceKeys.time(source).ifPresent(time -> declared.put(SourceKeys.plainName(time), time));
    for (Named<Settings> column : source.columns()) {
      inOrder.add(column.name());
      column.value().find(Keys.TYPE).ifPresent(type -> types.put(column.name(), type));
      declared.put(SourceKeys.plainName(column.name()), column.name());
      for (String alias : column.value().get(SourceKeys.ALIASES)) {
        if (SourceKeys.isExactAlias(source, column.name(), alias)) {
          exact.put(alias, column.name());
        } else {
          declared.put(SourceKeys.plainName(alias), column.name());
        }
      }
    }
  }

  private Headers(Headers all, Collection<String> without) {
    declared.putAll(all.declared);
    declared.values().removeAll(without);
    exact.putAll(all.exact);
    inOrder.addAll(all.inOrder);
    inOrder.removeAll(without);
    types.putAll(all.types);
  }

  /** The same, for a file that is not expected to hold these columns. */
  Headers without(Collection<String> columns) {
    return new Headers(this, columns);
  }

  /** The column that a header stands for. */
  public String column(String header) {
    String plain = SourceKeys.plainName(header);
    return exact.getOrDefault(header, declared.getOrDefault(plain, plain));
  }

  public boolean isDeclared(String header) {
    return declared.containsKey(SourceKeys.plainName(header));
  }

  Optional<SqlType> type(String column) {
    return Optional.ofNullable(types.get(column));
  }

  /**
   * What stands for the header of a file that has none: the declared columns in their order, unless
   * they go by their positions, as {@code column_2} does. Other cells are blank.
   */
  List<String> inPlaceOfHeader(int width) {
    boolean isNumbered = declared.keySet().stream().anyMatch(name -> name.matches("column_\\d+"));
    return IntStream.range(0, width)
        .mapToObj(at -> isNumbered || at >= inOrder.size() ? "" : inOrder.get(at))
        .toList();
  }

  /** The declared columns' names. */
  public Set<String> names() {
    return new TreeSet<>(declared.values());
  }
}

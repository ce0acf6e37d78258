package dev.grainline.ingest.internal.format;

import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Matches what files and tables call their columns with what a source declares. */
public final class Headers {
  private final Map<String, String> declared = new HashMap<>();

  public Headers(Source source) {
    SourceKeys.time(source).ifPresent(time -> declared.put(SourceKeys.plainName(time), time));
    for (Named<Settings> column : source.columns()) {
      declared.put(SourceKeys.plainName(column.name()), column.name());
      for (String alias : column.value().get(SourceKeys.ALIASES)) {
        declared.put(SourceKeys.plainName(alias), column.name());
      }
    }
  }

  private Headers(Map<String, String> declared) {
    this.declared.putAll(declared);
  }

  /** The same, for a file that is not expected to hold these columns. */
  Headers without(Collection<String> columns) {
    Headers fewer = new Headers(declared);
    fewer.declared.values().removeAll(columns);
    return fewer;
  }

  /** The column that a header stands for. */
  public String column(String header) {
    String plain = SourceKeys.plainName(header);
    return declared.getOrDefault(plain, plain);
  }

  public boolean isDeclared(String header) {
    return declared.containsKey(SourceKeys.plainName(header));
  }

  /** The declared columns' names. */
  public Set<String> names() {
    return new TreeSet<>(declared.values());
  }
}

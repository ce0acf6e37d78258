package dev.grainline.model;

import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.SqlSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The columns that are declared to hold an entity's key. */
public final class EntityKeys {
  private static final Pattern COLUMN =
      Pattern.compile(
          "(?i)(?:cast\\s*\\(\\s*)?(?:\\w+\\.)?(?:\"([^\"]+)\"|([\\p{L}_][\\p{L}\\p{N}_]*))(?:\\s+as\\s+\\w+\\s*\\)|\\s*::\\s*\\w+)?");

  private EntityKeys() {}

  /** The entity of each such column, by the column's name. */
  public static Map<String, String> declared(Declared node) {
    Map<String, String> entities = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Named<Settings> column : node.columns()) {
      column.value().find(Keys.ENTITY).ifPresent(entity -> entities.put(column.name(), entity));
    }
    return entities;
  }

  /** The same, under the names that the columns have before the model's {@code select}. */
  public static Map<String, String> beforeSelect(Model model) {
    Map<String, String> declared = declared(model);
    Optional<List<Named<SqlSource>>> select = model.find(ModelKeys.SELECT);
    if (select.isEmpty()) {
      return declared;
    }
    Map<String, String> entities = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Named<SqlSource> item : select.get()) {
      String entity = declared.get(item.name());
      if (entity != null) {
        copied(item.value()).ifPresent(column -> entities.put(column, entity));
      }
    }
    return entities;
  }

  /** The column that an expression only names, or casts. */
  public static Optional<String> copied(SqlSource expression) {
    Matcher match = COLUMN.matcher(expression.toString().strip());
    return match.matches()
        ? Optional.of(Objects.requireNonNullElse(match.group(1), match.group(2)))
        : Optional.empty();
  }
}

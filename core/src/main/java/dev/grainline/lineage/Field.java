package dev.grainline.lineage;

import dev.grainline.sql.SqlType;
import java.util.List;
import java.util.Optional;

/**
 * A column, and the columns of its model's inputs that its values are computed from.
 *
 * @param isExact false if the model is not understood, or does not tell of this column, so that the
 *     origins are those that it may have
 */
public record Field(String name, Optional<SqlType> type, List<Origin> origins, boolean isExact) {}

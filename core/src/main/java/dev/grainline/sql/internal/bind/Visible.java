package dev.grainline.sql.internal.bind;

import dev.grainline.sql.SqlType;
import java.util.Optional;

/**
 * A column that may be named at some place in a query.
 *
 * @param relation the name that qualifies it there, or empty
 */
public record Visible(String relation, String name, Optional<SqlType> type, Scalar value) {}

package dev.grainline.postgres.internal;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.postgres.internal.Relations.Relation;
import java.util.List;
import java.util.Locale;

/** Sets who holds a privilege. A grantee is a role's name, {@code role NAME}, or {@code public}. */
final class Grants {
  private static final String EVERYONE = "PUBLIC";

  private Grants() {}

  /**
   * See {@link Session#grant}. A holder also gets the use of the schema, without which it is void.
   */
  static void set(
      Transactions connection, Relation table, String privilege, List<String> grantees) {
    if (!privilege.matches("[A-Za-z]+")) {
      throw GrainlineException.invalid(
          quote(privilege) + " is not a privilege: write select, insert, update or delete");
    }
    String name = privilege.toUpperCase(Locale.ROOT);
    String granted = name + " ON " + table.name().sql();
    List<String> wanted = grantees.stream().map(Grants::role).toList();
    connection.atomically(
        () -> {
          // Two transactions cannot change one schema's privileges at once.
          connection.takeTurn("grants");
          holders(
                  connection,
                  table,
                  name.equals("ALL") ? "TRUE" : "privilege_type = '" + name + "'")
              .stream()
              .filter(role -> !wanted.contains(role))
              .forEach(role -> connection.execute("REVOKE " + granted + " FROM " + role));
          for (String role : wanted) {
            connection.execute("GRANT " + granted + " TO " + role);
            connection.execute(
                "GRANT USAGE ON SCHEMA " + quote(table.name().schema()) + " TO " + role);
          }
        });
  }

  static void revokeAll(Transactions connection, Relation table) {
    holders(connection, table, "TRUE")
        .forEach(
            role -> connection.quietly("REVOKE ALL ON " + table.name().sql() + " FROM " + role));
  }

  private static List<String> holders(Transactions connection, Relation table, String condition) {
    return connection
        .link()
        .query(
            """
        SELECT DISTINCT rolname FROM pg_class c, aclexplode(relacl) LEFT JOIN pg_roles r ON r.oid = grantee
        WHERE c.oid = %s AND grantee <> relowner AND %s"""
                .formatted(table.oid(), condition))
        .stream()
        .map(row -> row.isNull(0) ? EVERYONE : quote(row.text(0)))
        .toList();
  }

  private static String role(String grantee) {
    String name = grantee.replaceFirst("(?i)^role\\s+", "");
    return name.equalsIgnoreCase(EVERYONE) ? EVERYONE : quote(name);
  }
}

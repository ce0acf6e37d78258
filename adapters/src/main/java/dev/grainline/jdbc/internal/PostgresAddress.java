package dev.grainline.jdbc.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLDecoder;
import java.util.Properties;

/** PostgreSQL's driver logs an address that it cannot parse, so it gets none with a password. */
public final class PostgresAddress {
  static final String SCHEME = "jdbc:postgresql:";
  public static final String MALFORMED =
      "its url is not one of PostgreSQL's\nwrite jdbc:postgresql://HOST:PORT/DATABASE, and user and password as keys of their own";

  private PostgresAddress() {}

  /** The address without its parameters, which are moved among the properties. */
  public static String withoutParameters(String url, Properties properties) throws IOException {
    String[] parts = url.split("\\?", 2);
    if (!url.startsWith(SCHEME) || parts[0].matches("(?s).*[@;&=].*")) {
      throw new IOException(MALFORMED);
    }
    for (String parameter : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      try {
        properties.setProperty(pair[0], pair.length == 1 ? "" : URLDecoder.decode(pair[1], UTF_8));
      } catch (IllegalArgumentException badEscape) {
        throw new IOException("a parameter of its url has a stray %\nwrite it as %25", badEscape);
      }
    }
    return parts[0];
  }
}

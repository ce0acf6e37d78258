package dev.grainline.s3.internal;

import dev.grainline.config.Key;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.spi.FileStore;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * S3, and the stores that speak its protocol. No class of the SDK is loaded until one is opened.
 */
public final class S3Store implements FileStore {
  static final Key<String> ENDPOINT =
      Key.of(
          "endpoint",
          Shapes.matching(
              "an address that starts with https:// or http://",
              "^https?://[^\\s@?#]+$",
              Optional::of),
          "The address of a store other than Amazon's, such as https://storage.googleapis.com.");
  static final Key<String> REGION =
      Key.of(
          "region",
          Shapes.TEXT,
          "By default that of AWS_REGION or the AWS profile, or else us-east-1.");
  static final Key<String> ACCESS_KEY =
      Key.of(
          "access_key",
          Shapes.TEXT,
          "Without it, credentials are found as AWS's own tools find them.");
  static final Key<String> SECRET_KEY =
      Key.of("secret_key", Shapes.TEXT, "The access key's secret. Write it as ${NAME}.");
  static final Key<String> SESSION_TOKEN =
      Key.of(
          "session_token",
          Shapes.TEXT,
          "The token of a temporary access key. Write it as ${NAME}.");
  static final Key<Boolean> ANONYMOUS =
      Key.of("anonymous", Shapes.BOOLEAN, "Sends no credentials, for a public bucket.")
          .orElse(false);
  static final Key<Boolean> PATH_STYLE =
      Key.of(
          "path_style",
          Shapes.BOOLEAN,
          "Whether the bucket goes in a request's path, not its host. By default, only with an endpoint.");

  @Override
  public String name() {
    return "s3";
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(ENDPOINT, REGION, ACCESS_KEY, SECRET_KEY, SESSION_TOKEN, ANONYMOUS, PATH_STYLE);
  }

  @Override
  public List<String> secrets(Settings connection) {
    Stream<String> ambient =
        Stream.of("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")
            .flatMap(name -> Stream.ofNullable(System.getenv(name)));
    return Stream.concat(
            Stream.of(ACCESS_KEY, SECRET_KEY, SESSION_TOKEN)
                .flatMap(key -> connection.find(key).stream()),
            ambient)
        .toList();
  }

  @Override
  public Client open(Settings connection) throws IOException {
    if (connection.has(ACCESS_KEY) != connection.has(SECRET_KEY)) {
      throw new IOException("it has only one of access_key and secret_key\nstate both, or neither");
    }
    return S3Objects.open(connection);
  }
}

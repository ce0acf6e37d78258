package dev.grainline.s3.internal;

import dev.grainline.config.Settings;
import dev.grainline.spi.FileStore;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Lists, fetches and stores objects through the AWS SDK. An object's version is its ETag. */
record S3Objects(S3Client s3) implements FileStore.Client {
  private static final String SCHEME = "s3://";
  private static final long LARGEST_OBJECT = 5L << 30;
  private static final int ATTEMPTS = 5;
  private static final Duration CONNECTING = Duration.ofSeconds(10);
  private static final String CHANGED =
      "it changed or went after it was listed\nnothing was imported; run again";

  static FileStore.Client open(Settings connection) throws IOException {
    boolean hasEndpoint =
        connection.has(S3Store.ENDPOINT)
            || System.getenv("AWS_ENDPOINT_URL") != null
            || System.getenv("AWS_ENDPOINT_URL_S3") != null;
    try {
      S3ClientBuilder builder =
          S3Client.builder()
              .httpClientBuilder(UrlConnectionHttpClient.builder().connectionTimeout(CONNECTING))
              .region(connection.find(S3Store.REGION).map(Region::of).orElseGet(S3Objects::region))
              .crossRegionAccessEnabled(!hasEndpoint)
              .forcePathStyle(connection.find(S3Store.PATH_STYLE).orElse(hasEndpoint))
              .credentialsProvider(credentials(connection))
              // Other stores do not all give the checksums that Amazon's does.
              .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
              .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
              .overrideConfiguration(
                  settings ->
                      settings.retryStrategy(
                          AwsRetryStrategy.standardRetryStrategy().toBuilder()
                              .maxAttempts(ATTEMPTS)
                              .build()));
      connection.find(S3Store.ENDPOINT).map(URI::create).ifPresent(builder::endpointOverride);
      return new S3Objects(builder.build());
    } catch (SdkException | IllegalArgumentException e) {
      throw explained(e);
    }
  }

  /** The SDK's own chain would go on to ask a machine's metadata service. */
  private static Region region() {
    try {
      return new AwsRegionProviderChain(
              new SystemSettingsRegionProvider(), new AwsProfileRegionProvider())
          .getRegion();
    } catch (SdkClientException unstated) {
      return Region.US_EAST_1;
    }
  }

  private static AwsCredentialsProvider credentials(Settings connection) {
    if (connection.get(S3Store.ANONYMOUS)) {
      return AnonymousCredentialsProvider.create();
    }
    if (!connection.has(S3Store.ACCESS_KEY)) {
      return DefaultCredentialsProvider.builder().build();
    }
    String key = connection.get(S3Store.ACCESS_KEY);
    String secret = connection.get(S3Store.SECRET_KEY);
    return StaticCredentialsProvider.create(
        connection.has(S3Store.SESSION_TOKEN)
            ? AwsSessionCredentials.create(key, secret, connection.get(S3Store.SESSION_TOKEN))
            : AwsBasicCredentials.create(key, secret));
  }

  private static String bucket(String address) {
    return address.substring(SCHEME.length(), address.indexOf('/', SCHEME.length()));
  }

  private static String key(String address) {
    return address.substring(address.indexOf('/', SCHEME.length()) + 1);
  }

  @Override
  public List<FileStore.Entry> list(String prefix) throws IOException {
    List<FileStore.Entry> entries = new ArrayList<>();
    ListObjectsV2Request.Builder request =
        ListObjectsV2Request.builder().bucket(bucket(prefix)).prefix(key(prefix));
    Set<String> tokens = new HashSet<>();
    try {
      while (true) {
        ListObjectsV2Response page = s3.listObjectsV2(request.build());
        for (S3Object object : page.contents()) {
          entries.add(
              new FileStore.Entry(
                  SCHEME + bucket(prefix) + "/" + object.key(),
                  object.size(),
                  object.lastModified(),
                  Objects.toString(object.eTag(), "")));
        }
        // A proxy's page, or another program's, is read by the SDK as a listing with no fields.
        if (Objects.equals(page.isTruncated(), false)) {
          return entries;
        }
        String token = Objects.toString(page.nextContinuationToken(), "");
        if (token.isEmpty() || !tokens.add(token)) {
          throw new IOException(
              "the answer is not a whole listing\ncheck that the endpoint is that of an S3 store");
        }
        request.continuationToken(token);
      }
    } catch (SdkException | IllegalArgumentException | UncheckedIOException e) {
      throw explained(e);
    }
  }

  @Override
  public void fetch(FileStore.Entry entry, Path to) throws IOException {
    GetObjectRequest request =
        GetObjectRequest.builder()
            .bucket(bucket(entry.address()))
            .key(key(entry.address()))
            .ifMatch(entry.version().isEmpty() ? null : entry.version())
            .build();
    try {
      GetObjectResponse response = s3.getObject(request, (head, body) -> save(head, body, to));
      // Not every store heeds If-Match.
      String version = Objects.toString(response.eTag(), entry.version());
      if (!entry.version().isEmpty() && !bare(version).equals(bare(entry.version()))) {
        throw new IOException(CHANGED);
      }
    } catch (SdkException | UncheckedIOException e) {
      throw explained(e);
    }
  }

  @Override
  public void put(Path file, String address) throws IOException {
    if (Files.size(file) > LARGEST_OBJECT) {
      throw new IOException(
          "the body has more than the 5 GiB that one upload takes\nexport this model to a folder or to Kafka");
    }
    try {
      s3.putObject(request -> request.bucket(bucket(address)).key(key(address)), file);
    } catch (SdkException | IllegalArgumentException | UncheckedIOException e) {
      throw explained(e);
    }
  }

  private static String bare(String tag) {
    return tag.replaceFirst("^W/", "").replace("\"", "");
  }

  private static GetObjectResponse save(GetObjectResponse head, InputStream body, Path to) {
    try {
      long size = Files.copy(body, to, StandardCopyOption.REPLACE_EXISTING);
      if (head.contentLength() != null && size != head.contentLength()) {
        throw new IOException("only " + size + " of " + head.contentLength() + " bytes arrived");
      }
      return head;
    } catch (IOException e) {
      throw RetryableException.create(e.toString(), e);
    }
  }

  private static IOException explained(RuntimeException failure) {
    String said =
        String.valueOf(failure.getMessage()).replaceFirst("(?s) \\((Service|SDK Attempt).*", "");
    if (failure instanceof S3Exception answer) {
      String code = Objects.toString(answer.awsErrorDetails().errorCode(), "");
      if (answer.statusCode() == 412 || code.equals("NoSuchKey")) {
        return new IOException(CHANGED);
      }
      String fix =
          switch (answer.statusCode()) {
            case 401, 403 ->
                "check the credentials, and that they may list the bucket and read its objects, or for an export write them";
            case 301, 400, 404 -> "check the bucket's name, the region and the endpoint";
            default -> "run again once the store answers";
          };
      return new IOException(
          "the store answered %s %s: %s\n%s"
              .formatted(
                  answer.statusCode(),
                  code,
                  Objects.toString(answer.awsErrorDetails().errorMessage(), "no reason"),
                  fix));
    }
    return new IOException(
        said.startsWith("Unable to load credentials")
            ? "no credentials were found\nset AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or AWS_PROFILE, or name a connection that has keys or anonymous: true"
            : said + "\ncheck the endpoint and the network");
  }

  @Override
  public void close() {
    s3.close();
  }
}

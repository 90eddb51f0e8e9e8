package dev.shunt.analysis.secret;

/** Follows one direction of a connection, and overwrites its credentials. */
final class StreamMask {
  private final Scan scan = new Scan();
  private final Fields fields = new Fields();
  private final UrlPasswords urls = new UrlPasswords();
  private final Http2Headers http2 = new Http2Headers();
  private final RedisLogins redis = new RedisLogins();
  private final PostgresLogins postgres = new PostgresLogins();
  private final MysqlLogins mysql = new MysqlLogins();
  private final LoginLines lines = new LoginLines();
  private final SaslLogins sasl = new SaslLogins();

  /** Takes the bytes of the next call. */
  void apply(byte[] data, int length) {
    scan.begin(data, length);
    // Not a loop over an interface, since these calls are made for every byte.
    while (scan.advance()) {
      fields.next(scan);
      urls.next(scan);
      http2.next(scan);
      redis.next(scan);
      postgres.next(scan);
      mysql.next(scan);
      lines.next(scan);
      sasl.next(scan);
    }
  }
}

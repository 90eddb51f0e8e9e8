#include "shared/endpoint.h"

#include <netinet/in.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool endpoint_of(struct endpoint *endpoint, const struct sockaddr *address, socklen_t length) {
  struct sockaddr_in6 six = {0};
  struct sockaddr_in four = {0};
  memcpy(&six, address, MIN(length, sizeof six));
  memcpy(&four, address, MIN(length, sizeof four));
  *endpoint = (struct endpoint){.port = ntohs(four.sin_port), .address_bytes = 4};
  if (four.sin_family == AF_INET) {
    memcpy(endpoint->address, &four.sin_addr, 4);
  } else if (IN6_IS_ADDR_V4MAPPED(&six.sin6_addr)) {
    memcpy(endpoint->address, &six.sin6_addr.s6_addr[12], 4);
  } else {
    memcpy(endpoint->address, &six.sin6_addr, 16);
    endpoint->address_bytes = 16;
  }
  return four.sin_family == AF_INET || four.sin_family == AF_INET6;
}

bool endpoint_equals(const struct endpoint *one, const struct endpoint *other) {
  return memcmp(one, other, sizeof *one) == 0;
}

// Only an address of this host can be bound.
static bool can_bind(const struct endpoint *endpoint) {
  struct sockaddr_in6 six = {.sin6_family = AF_INET6};
  struct sockaddr_in four = {.sin_family = AF_INET};
  memcpy(&six.sin6_addr, endpoint->address, 16);
  memcpy(&four.sin_addr, endpoint->address, 4);
  bool is_four = endpoint->address_bytes == 4;
  int probe = socket(is_four ? AF_INET : AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (probe < 0) {
    return false;
  }
  setsockopt(probe, IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, &(int){1}, sizeof(int));
  int result = is_four ? bind(probe, (struct sockaddr *)&four, sizeof four)
                       : bind(probe, (struct sockaddr *)&six, sizeof six);
  close(probe);
  return result == 0;
}

bool endpoint_is_on_this_host(const struct endpoint *endpoint) {
  static PER_THREAD struct endpoint last;
  static PER_THREAD bool last_was_own;
  if (endpoint->address_bytes == 4 && endpoint->address[0] == IN_LOOPBACKNET) {
    return true;
  }
  struct endpoint host = *endpoint;
  host.port = 0;
  if (!endpoint_equals(&host, &last)) {
    last = host;
    last_was_own = can_bind(&host);
  }
  return last_was_own;
}

void endpoint_text(const struct endpoint *endpoint, char text[ENDPOINT_TEXT]) {
  const unsigned char *part = endpoint->address;
  if (endpoint->address_bytes == 4) {
    sprintf(text, "%d.%d.%d.%d:%d", part[0], part[1], part[2], part[3], endpoint->port);
    return;
  }
  for (int at = 0; at < 16; at += 2) {
    text += sprintf(text, "%c%x", at == 0 ? '[' : ':', part[at] << 8 | part[at + 1]);
  }
  sprintf(text, "]:%d", endpoint->port);
}

void endpoint_name(const struct endpoint *endpoint, char name[ENDPOINT_TEXT]) {
  for (int at = 0; at < endpoint->address_bytes; at++) {
    name += sprintf(name, "%02x", endpoint->address[at]);
  }
  sprintf(name, ".%d", endpoint->port);
}

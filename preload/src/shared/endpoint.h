// One end's address and port. An IPv4-mapped address counts as IPv4.
#pragma once

#include "base/basics.h"

#include <sys/socket.h>

struct endpoint {
  unsigned char address[16];
  uint16_t port;
  // 4 or 16.
  uint16_t address_bytes;
};

enum { ENDPOINT_TEXT = 56 };

// False if the address is of another family.
bool endpoint_of(struct endpoint *endpoint, const struct sockaddr *address, socklen_t length);

bool endpoint_equals(const struct endpoint *one, const struct endpoint *other);
bool endpoint_is_on_this_host(const struct endpoint *endpoint);

// As the adapter spells it for people, and in the name of an offer.
void endpoint_text(const struct endpoint *endpoint, char text[ENDPOINT_TEXT]);
void endpoint_name(const struct endpoint *endpoint, char name[ENDPOINT_TEXT]);

// The package test changes this, to see that the kernel is built again.
#pragma once

constexpr float kStep = 1.0F;

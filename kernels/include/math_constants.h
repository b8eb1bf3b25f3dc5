// The most used of CUDA's named constants.
#pragma once

#define CUDART_INF_F INFINITY
#define CUDART_NAN_F NAN
#define CUDART_MAX_NORMAL_F FLT_MAX
#define CUDART_PI_F ((float)CUDART_PI)
#define CUDART_SQRT_TWO_F ((float)CUDART_SQRT_TWO)
#define CUDART_LN2_F ((float)CUDART_LN2)
#define CUDART_L2E_F ((float)CUDART_L2E)

#define CUDART_INF ((double)INFINITY)
#define CUDART_NAN ((double)NAN)
#define CUDART_PI M_PI
#define CUDART_SQRT_TWO M_SQRT2
#define CUDART_LN2 M_LN2
#define CUDART_L2E M_LOG2E
